accelerator: auto
devices: auto  # every GPU, or two processes on a CPU
