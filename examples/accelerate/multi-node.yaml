# On each machine, with its own rank and an --output_dir that all of them share:
# accelerate launch --config_file examples/accelerate/multi-node.yaml --machine_rank RANK --main_process_ip ADDRESS \
#     examples/train_tagger.py ...
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 2
# Over all the machines.
num_processes: 8
gpu_ids: all
main_process_port: 29500
rdzv_backend: static
