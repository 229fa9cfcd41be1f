#!/usr/bin/env bash
# The Slurm recipe, with a stand-in for sbatch, gives a shard all the cores that its task has.
set -euo pipefail
recipe=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
printf '#!/usr/bin/env bash\necho "$*" >>asked\nSLURM_ARRAY_TASK_ID=1 bash >>ran\necho 1\n' >sbatch
chmod +x sbatch
PATH=$work:$PATH SLURM_CPUS_ON_NODE=6 bash "$recipe" 2 all.csv echo orbits
grep -e '--jobs 6 ' ran
PATH=$work:$PATH CPUS_PER_TASK=4 SLURM_CPUS_PER_TASK=4 bash "$recipe" 2 all.csv echo orbits
grep -e '--cpus-per-task 4 ' asked
grep -e '--jobs 4 ' ran
