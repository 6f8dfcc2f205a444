"""The toolchain image: the Dockerfile's first stage, built once and tagged by its content."""

import hashlib
import io
import os
import sys
from collections import deque

from docker.errors import NotFound
from filelock import FileLock

from gamefuzz.build.container_engine import ContainerEngine, engine_errors
from gamefuzz.errors import BuildError
from gamefuzz.paths import cache_folder, shipped

BASE_IMAGE_VARIABLE = "GAMEFUZZ_BASE_IMAGE"
PLATFORM = "linux/amd64"
"""The only Linux that rlc is released for."""
_SHOWN_LINES = 10


def _build_arguments() -> dict[str, str]:
    base = os.environ.get(BASE_IMAGE_VARIABLE, "").strip()
    return {"BASE_IMAGE": base} if base else {}


def image_tag() -> str:
    """Changes with the Dockerfile and with the base image's name."""
    content = shipped("Dockerfile").read_bytes() + repr(_build_arguments()).encode()
    return f"localhost/gamefuzz-toolchain:{hashlib.sha256(content).hexdigest()[:16]}"


def find_image(engine: ContainerEngine) -> str | None:
    """The image's id, if it has been built."""
    with engine_errors("look up the toolchain image"):
        try:
            return str(engine.api.inspect_image(image_tag())["Id"])  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def ensure_image(engine: ContainerEngine) -> str:
    """The image's id. Builds the image first if need be, with its progress on stderr."""
    if image := find_image(engine):
        return image
    cache_folder().mkdir(parents=True, exist_ok=True)
    # Two builds at once would end in two ids, and so in two sets of cached targets.
    with FileLock(cache_folder() / "image.lock"):
        return find_image(engine) or _build(engine)


def _build(engine: ContainerEngine) -> str:
    print(f"Building the image {image_tag()}. This happens once.", file=sys.stderr)
    errors: deque[str] = deque(maxlen=_SHOWN_LINES)
    with engine_errors("build the toolchain image"):
        for event in engine.api.build(
            fileobj=io.BytesIO(shipped("Dockerfile").read_bytes()),
            target="toolchain",
            tag=image_tag(),
            buildargs=_build_arguments(),
            platform=PLATFORM,
            network_mode=os.environ.get("GAMEFUZZ_BUILD_NETWORK", "").strip() or None,
            rm=True,
            forcerm=True,
            decode=True,
        ):
            print(event.get("stream", ""), end="", file=sys.stderr, flush=True)
            if "status" in event and not event.get("progressDetail"):
                print(event["status"], event.get("id", ""), file=sys.stderr)
            errors.extend(event.get("error", "").splitlines())
    image = find_image(engine)
    if errors or image is None:
        cause = "\n".join(errors) or "the engine stopped early"
        raise BuildError(
            f"could not build the toolchain image: {cause}\n"
            f"It needs the network and a Debian 12 base image ({BASE_IMAGE_VARIABLE}). "
            "To do without it, use --builder host"
        )
    return image
