#!/usr/bin/env bash
# Starts a Slurm cluster of one node, in a scratch folder and on loopback, and runs the runner's
# tests of it. It must be run as root. Usage: slurm.sh PROGRAMS_FOLDER
set -euo pipefail
export BQUAD_PROGRAMS=$1
scratch=$(mktemp -d)
chmod 755 "$scratch"
trap 'kill $(cat "$scratch"/*.pid) 2>/dev/null; sleep 2; rm -rf "$scratch"' EXIT

mungekey --create --keyfile="$scratch/key"
munged --force --key-file="$scratch/key" --socket="$scratch/munge" --pid-file="$scratch/munged.pid" \
  --log-file="$scratch/munged.log" --seed-file="$scratch/seed"

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MessageTimeout=2
ReturnToService=2
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
EOF
slurmctld
slurmd
timeout 60 srun true || { tail "$scratch"/*.log && exit 1; }

cd "$(dirname "$0")/../runner"
python3 -B -m unittest -v with_slurm
