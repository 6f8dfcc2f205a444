"""Real container engines for tests: Podman and Docker, each on its own socket and storage."""

import json
import os
import shutil
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

BASE_IMAGE = "localhost/gamefuzz-test-base:bookworm"
_CERTIFICATES = "/etc/host-ca-certificates.crt"

# crun fails on hybrid cgroups, the default limits can exceed the hard ones, and the host's
# network needs no bridge or firewall rule.
_CONTAINERS_CONF = """\
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "{folder}/libpod"
[containers]
netns = "host"
log_driver = "k8s-file"
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[network]
network_config_dir = "{folder}/networks"
"""
_STORAGE_CONF = """\
[storage]
driver = "overlay"
graphroot = "{folder}/storage"
rootless_storage_path = "{folder}/storage"
runroot = "{folder}/run"
"""
_CONTAINERD_CONF = """\
version = 2
root = "{folder}/containerd/root"
state = "{folder}/containerd/state"
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
[grpc]
address = "{folder}/containerd.sock"
"""
# With these, Docker leaves the host's network as it is.
_NO_NETWORK = (
    "--bridge=none",
    "--iptables=false",
    "--ip6tables=false",
    "--ip-forward=false",
    "--ip-masq=false",
)
_UNPACKED = Path(__file__).parents[2] / ".tools/docker"
"""Where set-up unpacks Docker on a machine that has none."""
_PATH = f"{_UNPACKED}/usr/sbin:{_UNPACKED}/usr/bin:{os.environ['PATH']}:/usr/sbin:/sbin"


@dataclass(frozen=True)
class Engine:
    name: str
    folder: Path
    client: tuple[str, ...]
    """The command that talks to this engine and to no other."""
    elevate: tuple[str, ...]
    """How anyone but root runs a command as root."""

    @property
    def address(self):
        return f"unix://{self.folder}/socket"

    @property
    def environment(self):
        elsewhere = ("CONTAINER_HOST", "DOCKER_")
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith(elsewhere)},
            "CONTAINERS_CONF": str(self.folder / "containers.conf"),
            "CONTAINERS_STORAGE_CONF": str(self.folder / "storage.conf"),
            "DOCKER_CONFIG": str(self.folder / "client"),
            "PATH": _PATH,
        }

    def as_root(self, *command):
        return command if os.geteuid() == 0 else (*self.elevate, *command)

    def call(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{command} failed:\n{done.stdout[-2000:]}\n{done.stderr}"
        return done.stdout

    def ask(self, *arguments):
        return self.call(*self.client, *arguments)

    def containers(self):
        """Every container, those of an image build included."""
        return self.ask("ps", "--all", "--quiet", *["--external"] * (self.name == "Podman")).split()

    def is_empty(self):
        with suppress(AssertionError):  # Podman's listing can fail during a removal.
            return self.containers() == []
        return False

    def running(self):
        return self.ask("ps", "--quiet").split()

    @contextmanager
    def serving(self, socket, *command):
        """Runs a daemon until the block ends, once it has made its socket."""
        with subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL) as daemon:
            try:
                path = self.folder / socket
                wait_until(lambda: path.exists() or daemon.poll() is not None, f"{path} is there")
                assert daemon.poll() is None, f"{command} did not start"
                yield
            finally:
                daemon.terminate()

    def remove_folder(self, *mounts):
        script = 'for each; do umount -R "$0/$each"; done; rm -rf "$0"'
        self.call(*self.as_root("sh", "-c", script, self.folder, *mounts))

    def import_base(self, cache):
        """Makes a Debian base image without a registry. `cache` keeps its tarball."""
        tarball = cache / "bookworm.tar"
        with FileLock(cache / "bookworm.lock"):
            if not tarball.exists():
                self._bootstrap(tarball)
        trust = [f"--change=ENV {name}={_CERTIFICATES}" for name in ("PIP_CERT", "SSL_CERT_FILE")]
        self.ask("import", *trust, tarball, BASE_IMAGE)

    def _bootstrap(self, tarball):
        root, partial = self.folder / "bookworm", tarball.with_suffix(".partial")
        # With `container` set, debootstrap makes no device nodes, which only real root may do.
        bootstrap = ("env", "container=lxc", "debootstrap", "--variant=minbase", "bookworm", root)
        self.call(*self.as_root(*bootstrap, *self._debian_mirror()))
        certificates = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile
        self.call(*self.as_root("cp", certificates, f"{root}{_CERTIFICATES}"))
        skipped = ("./var/cache/apt/archives/*.deb", "./usr/share/doc/*", "./usr/share/locale/*")
        excludes = [f"--exclude={pattern}" for pattern in skipped]
        self.call(*self.as_root("tar", "-C", root, *excludes, "-cf", partial, "."))
        partial.rename(tarball)

    def _debian_mirror(self):
        """This machine's own mirror if it has one, else nothing, for debootstrap's default."""
        query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
        return [uri for uri in self.call(*query).split() if uri.startswith("http")][:1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)


def _new_folder(program):
    """Not pytest's tmp_path: a socket's path must be short."""
    assert shutil.which(program, path=_PATH), f"{program} is missing; `make test` installs it"
    return Path(tempfile.mkdtemp(prefix=f"{program}-"))


@contextmanager
def podman_service():
    folder = _new_folder("podman")
    podman = Engine("Podman", folder, ("podman",), ("podman", "unshare"))
    (folder / "containers.conf").write_text(_CONTAINERS_CONF.format(folder=folder))
    (folder / "storage.conf").write_text(_STORAGE_CONF.format(folder=folder))
    with ExitStack() as stack:
        stack.callback(podman.remove_folder, "storage/overlay")
        stack.callback(podman.ask, "rm", "--all", "--force", "--time=0")
        command = ("podman", "system", "service", "--time=0", podman.address)
        stack.enter_context(podman.serving("socket", *command))
        yield podman


@contextmanager
def docker_service():
    """Docker's daemons need root. They get a containerd of their own, and never the system's."""
    folder = _new_folder("dockerd")
    client = ("docker", f"--host=unix://{folder}/socket")
    docker = Engine("Docker", folder, client, ("sudo", "--non-interactive", "env", f"PATH={_PATH}"))
    (folder / "containerd.toml").write_text(_CONTAINERD_CONF.format(folder=folder))
    settings = {
        "hosts": [docker.address],
        "group": str(os.getgid()),
        "containerd": f"{folder}/containerd.sock",
        "data-root": f"{folder}/data",
        "exec-root": f"{folder}/run",
        "pidfile": f"{folder}/pid",
        "log-level": "warn",
    }
    if " 20." in docker.call("dockerd", "--version"):
        settings["deprecated-key-path"] = f"{folder}/key.json"  # Or it writes to /etc/docker.
    (folder / "daemon.json").write_text(json.dumps(settings))
    with ExitStack() as stack:
        stack.callback(docker.remove_folder, "run/netns/default", "data")
        containerd = ("containerd", "--log-level=warn", f"--config={folder}/containerd.toml")
        stack.enter_context(docker.serving("containerd.sock", *docker.as_root(*containerd)))
        dockerd = ("dockerd", f"--config-file={folder}/daemon.json", *_NO_NETWORK)
        stack.enter_context(docker.serving("socket", *docker.as_root(*dockerd)))
        docker.ask("info")  # It answers only once the daemon is ready.
        yield docker
