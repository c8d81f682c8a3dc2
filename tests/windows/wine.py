"""Installs the product into Python for Windows under Wine, and runs `smoke.py` there."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PLACE = (ROOT / ".tools").resolve() / "windows"
PYTHON, VENV = PLACE / "python", PLACE / "venv"
UV = Path(sys.executable).with_name("uv")
PROGRAMS = ("wine", "micromamba", "x86_64-w64-mingw32-ld")
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PLACE / "prefix"),
    "WINEDEBUG": "-all",
    # NumPy needs the real C runtime, and nothing here needs Mono, Gecko or a debugger.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=",
}


def run(*command):
    subprocess.run(list(map(str, command)), env=ENVIRONMENT, check=True)


def wine(*command):
    """Run a Windows program. Under Wine, Python starts only if its streams are pipes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen(["wine", *map(str, command)], env=ENVIRONMENT, **pipes)
    process.stdin.close()
    for line in process.stdout:
        print(line.decode(errors="replace").rstrip(), flush=True)
    if process.wait():
        sys.exit(process.returncode)


def rename_openssl():
    """Give conda's OpenSSL the names and the place that it has in Python from python.org."""
    names = ("libssl-3", "libcrypto-3")
    for name in names:
        (PYTHON / f"Library/bin/{name}-x64.dll").rename(PYTHON / f"DLLs/{name}.dll")
    for user in ("libssl-3.dll", "libcrypto-3.dll", "_ssl.pyd", "_hashlib.pyd"):
        file = PYTHON / "DLLs" / user
        code = file.read_bytes()
        for name in names:
            code = code.replace(f"{name}-x64.dll".encode(), f"{name}.dll\0\0\0\0".encode())
        # The file is a hard link into conda's cache, which must stay as it is.
        file.unlink()
        file.write_bytes(code)


def add_random_numbers():
    """Rust extensions import ProcessPrng from a library that Wine 8 lacks."""
    exports = PLACE / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = PLACE / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports)


def prepare():
    shutil.rmtree(PLACE, ignore_errors=True)
    PLACE.mkdir(parents=True)
    wine("winecfg", "-v", "win10")
    for_windows = ("--platform", "win-64", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *for_windows, "python=3.12")
    rename_openssl()
    add_random_numbers()
    # Wine 8 cannot answer this module's queries. Without it, `platform` asks in another way.
    (PYTHON / "DLLs/_wmi.pyd").unlink()
    wine(PYTHON / "python.exe", "-m", "venv", VENV)
    (PLACE / "ready").touch()


def install():
    """pip runs under Wine for our own wheel, so that it makes the real memorygraph.exe."""
    platform = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.12")
    wanted = ("-r", ROOT / "pyproject.toml", "-c", ROOT / "requirements.lock")
    run(UV, "pip", "install", "--quiet", "--target", VENV / "Lib/site-packages", *platform, *wanted)
    with tempfile.TemporaryDirectory() as folder:
        run(UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
        (wheel,) = Path(folder).glob("*.whl")
        offline = ("--no-index", "--no-deps", "--disable-pip-version-check")
        pip = (VENV / "Scripts/python.exe", "-m", "pip")
        wine(*pip, "install", "--quiet", "--force-reinstall", *offline, f"Z:{wheel}")


if __name__ == "__main__":
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"Install {', '.join(missing)} first.")
    if not (PLACE / "ready").exists():
        prepare()
    install()
    wine(VENV / "Scripts/python.exe", Path(__file__).with_name("smoke.py"), "-v", *sys.argv[1:])
