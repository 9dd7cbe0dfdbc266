#!/usr/bin/env bash
# Runs sweeps on a private one-node Slurm on loopback, with no accounting: cancels a job midway,
# resumes, and compares with a local run. Needs root, slurm-wlm, munge and `make install`.
set -euo pipefail
bin=$(cd "$(dirname "$0")/.." && pwd)/.venv/bin
node=$(hostname -s)
fail() { echo "FAILED: $*" >&2; exit 1; }
# The daemons listen on the address of the host's name.
[[ $(getent ahostsv4 "$node") == 127.* ]] || fail "$node must resolve to a loopback address"

work=$(mktemp -d)
chmod 711 "$work"  # munged insists that clients can reach its socket
cd "$work"
export SLURM_CONF=$work/slurm.conf CGAIN_CACHE=$work/cache
daemons=()

stop() {
    status=$?
    set +e
    if ((${#daemons[@]} == 3)); then
        scancel --quiet --name=cgain
        for _ in {1..30}; do queue_is_empty && break; sleep 1; done
    fi
    jobs -p | xargs -r kill
    wait
    if ((status)); then echo "The logs are in $work." >&2; else rm -r "$work"; fi
}
trap stop EXIT

wait_for() {
    for _ in {1..600}; do "$@" && return; sleep 0.5; done
    fail "gave up waiting for: $*"
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
finished() { find "$1/runs" -name '*.safetensors' | wc -l; }
training_second_job() { grep -qsx '1\.0*' "$1"/.progress/* && training "$1"; }
training() { grep -qsx '0\..*' "$1"/.progress/*; }
expect_status() {
    local status=0
    wait "$2" || status=$?
    ((status == $1)) || fail "the sweep exited with $status, not $1"
}

read -r controller_port node_port < <("$bin/python" -c '
import socket
print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]))')
mkdir state spool
cat >slurm.conf <<CONF
ClusterName=cgain
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=$controller_port
SlurmdPort=$node_port
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=1 RealMemory=8192
PartitionName=main Nodes=$node Default=YES State=UP
CONF
mungekey --create --keyfile=munge.key
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munged.log &
daemons+=($!)
wait_for test -S munge.socket
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D &>slurmd.log &
daemons+=($!)
wait_for node_is_idle

sweep=("$bin/cgain" -m model=classifier_gain "missing.rate=0.2,0.3,0.4" seeds=2 split.folds=1)
on_slurm=("${sweep[@]}" hydra/launcher=submitit_slurm)
out="on slurm"

echo "== One of three jobs is cancelled while it trains; the third still runs"
"${on_slurm[@]}" "out=$out" >/dev/null &
wait_for test -d "$out/runs"
wait_for training_second_job "$out"
scancel "$(squeue --noheader --array --states=running --format=%i)"
expect_status 1 $!
[[ $(finished "$out") == 2 ]] || fail "two jobs should have finished"
sha256sum "$out"/runs/*.safetensors >finished.sums

echo "== The same command resumes, and matches a local run"
"${on_slurm[@]}" "out=$out" >/dev/null
sha256sum --quiet --check finished.sums || fail "a finished job ran again"
"${sweep[@]}" hydra.launcher.n_jobs=1 out=local >/dev/null
cmp local/results.csv "$out/results.csv" || fail "the results differ from a local run's"

echo "== Ctrl-C cancels the jobs"
"${on_slurm[@]}" out=interrupted >/dev/null &
wait_for training interrupted
kill -INT $!
expect_status 130 $!
wait_for queue_is_empty
(($(finished interrupted) <= 1)) || fail "jobs ran on after Ctrl-C"

echo "== A partition that does not exist is bad input"
"${on_slurm[@]}" out=refused hydra.launcher.partition=nowhere >/dev/null &
expect_status 2 $!

echo "Passed on $(sinfo --version)."
