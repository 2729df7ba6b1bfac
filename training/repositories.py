"""Reads public repositories, which it clones when they are first needed."""

import subprocess

from documents import WORK


def git(repository, *arguments):
    folder = WORK / "repos" / repository.replace("/", "+")
    if not folder.exists():
        subprocess.run(["git", "clone", "--bare", "--depth=1", f"https://github.com/{repository}", folder], check=True)
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True).stdout


def bytes_of(repository, path):
    return git(repository, "show", f"HEAD:{path}")


def text_of(repository, path):
    return bytes_of(repository, path).decode("utf-8-sig", "replace").replace("\r\n", "\n")


def paths_in(repository, pattern):
    paths = git(repository, "ls-tree", "-r", "-z", "--name-only", "HEAD").decode().split("\0")
    return [path for path in paths if pattern.search(path)]
