# accelerate launch --config_file examples/accelerate/multi-gpu.yaml --num_processes GPUS examples/train_tagger.py ...
# Before Ampere, add --mixed_precision fp16.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 1
num_processes: 2
gpu_ids: all
