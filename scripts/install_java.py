"""Installs conda-forge's OpenJDK into the folder given. It needs only Python, so it works for any user."""

import asyncio
import sys

import rattler


async def install(folder: str) -> None:
    packages = await rattler.solve(["conda-forge"], ["openjdk=17"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, folder, show_progress=False)


asyncio.run(install(sys.argv[1]))
