# @package hydra.launcher
# For each job: one data set, model and missing rate, with all its seeds and folds.
name: cgain
cpus_per_task: 1  # a job uses one thread
mem_gb: 4
timeout_min: 120
array_parallelism: 64
stderr_to_stdout: true
