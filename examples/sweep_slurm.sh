#!/usr/bin/env bash
# Submits a sweep as a Slurm job array, and a job that merges the shards. The folder must be on a file system that the
# nodes share. A task that is requeued, or submitted again, carries on where it stopped.
#
#   sweep_slurm.sh SHARDS OUT.csv PROGRAM SCENE [OPTIONS OF sweep]
#
# CPUS_PER_TASK asks for that many cores for each shard; a shard uses all that it is given.
# sbatch takes the rest from its own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail
if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT.csv PROGRAM SCENE [OPTIONS OF sweep]" >&2
    exit 2
fi
shards=$1 out=$2 program=$3
shift 3
folder=${out%.csv}-shards
logs=${folder//%/%%}
mkdir -p -- "$folder"

# Status 1 means that some run failed, which is a result and no failure of the task.
array=$(sbatch --parsable --job-name sweep --array "1-$shards" --requeue \
    ${CPUS_PER_TASK:+--cpus-per-task "$CPUS_PER_TASK"} --output "$logs/%a.log" <<END
#!/usr/bin/env bash
$(printf '%q ' "$program" sweep "$@") --shard "\$SLURM_ARRAY_TASK_ID/$shards" \\
    --jobs "\${SLURM_CPUS_PER_TASK:-\${SLURM_CPUS_ON_NODE:-1}}" \\
    -o $(printf '%q' "$folder")/"\$SLURM_ARRAY_TASK_ID-of-$shards.csv"
((\$? <= 1))
END
)

# After the array however it ends, so that the log of the merge names any shard that is missing.
sbatch --job-name merge --dependency "afterany:${array%%;*}" --output "$logs/merge.log" <<END
#!/usr/bin/env bash
$(printf '%q ' "$program" merge -o "$out" --) $(printf '%q' "$folder")/*-of-$shards.csv
END
