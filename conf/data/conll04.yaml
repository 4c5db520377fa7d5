name: conll04
