# Hydra's Ray launcher, for a cluster that is already running.
defaults:
  - ray

ray:
  init:
    address: auto
    object_store_memory: null  # the launcher would set one, which a running cluster refuses
  remote:
    num_cpus: 1
    num_gpus: 0
