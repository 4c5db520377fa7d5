kind: mlflow
project: relweave  # the experiment
uri: null  # null is MLFLOW_TRACKING_URI, or else sqlite:///mlflow.db
