"""The version of the checkpoints' format. A change to tensor names, token forms or hashes needs a new one."""

FORMAT_VERSION = 2


def check_format_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This checkpoint has format version {version}, and this release of slang-models reads "
            f"up to version {FORMAT_VERSION}. Upgrade slang-models to open it."
        )
