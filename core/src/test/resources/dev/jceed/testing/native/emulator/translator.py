"""Answers the emulator's questions about machine instructions, with one line for each line of its input.

"decode CODE" gives the instruction's name and size. "compile CODE" gives the path of a library that executes it.
CODE is eight bytes as a little-endian number. An answer that starts with "!" reports a failure.
The argument is the folder that holds the settings "tinygrad", "clang" and "instructions".
"""
import collections
import functools
import hashlib
import os
import subprocess
import sys
import traceback
from pathlib import Path

SETTINGS = Path(sys.argv[1])
TINYGRAD, CLANG, CACHE = ((SETTINGS / name).read_text() for name in ("tinygrad", "clang", "instructions"))
FLAGS = """-w -O2 -march=native -ffp-contract=fast -fno-math-errno -fwrapv -fno-strict-aliasing
    -fno-delete-null-pointer-checks -shared -fPIC""".split()

# Nothing is written to the checkout.
sys.pycache_prefix = os.path.join(CACHE, "python")
os.environ["CACHEDB"] = os.path.join(CACHE, "tinygrad.db")
os.environ["CC"] = CLANG
sys.path.insert(0, TINYGRAD)


class Libraries:
    """The compiled instructions. One serves all that differ only in their operands, which a mask leaves out."""

    def __init__(self):
        recipe = Path(__file__).with_name("generator.py").read_text() + CLANG + " ".join(FLAGS)
        self.folder = Path(CACHE, hashlib.sha256(recipe.encode()).hexdigest()[:16])
        self.folder.mkdir(parents=True, exist_ok=True)
        self.by_kind = collections.defaultdict(dict)

    def find(self, instruction, code):
        kind = f"{instruction.op.name}-{type(instruction).__name__}-{len(code)}"
        bits = int.from_bytes(code, "little")
        if not self.match(kind, bits):
            for library in self.folder.glob(f"{kind}-*.so"):
                self.add(kind, library)
        return self.match(kind, bits) or self.add(kind, self.compile(kind, instruction, code))

    def match(self, kind, bits):
        return next((library for (fixed, mask), library in self.by_kind[kind].items() if bits & mask == fixed), None)

    def add(self, kind, library):
        fixed, mask = (int(part, 16) for part in library.stem.split("-")[-2:])
        self.by_kind[kind][fixed, mask] = library
        return library

    def compile(self, kind, instruction, code):
        import generator  # It takes seconds to load, and a full cache does not need it.

        source, fixed, mask = generator.generate(instruction, code)
        library = self.folder / f"{kind}-{fixed:x}-{mask:x}.so"
        draft = library.with_suffix(f".{os.getpid()}")
        command = [CLANG, *FLAGS, "-x", "c", "-", "-lm", "-o", draft]
        subprocess.run(command, input=source, text=True, stdout=sys.stderr, check=True)
        return draft.rename(library)


@functools.lru_cache(maxsize=1)
def decode(code):
    from tinygrad.renderer.amd import decode_inst

    return decode_inst(code + bytes(8), "cdna")


def answer(verb, code, libraries):
    instruction = decode(code)
    if verb == "decode":
        return f"{instruction.op.name.removesuffix('_E32').removesuffix('_E64')} {instruction.size()}"
    return libraries.find(instruction, code[: instruction.size()])


def main():
    libraries = Libraries()
    for line in sys.stdin:
        verb, number = line.split()
        code = int(number).to_bytes(8, "little")
        try:
            print(answer(verb, code, libraries), flush=True)
        except Exception as error:
            traceback.print_exc()
            print(f"!the emulator cannot {verb} the instruction {code.hex()}: {error!r:.500}", flush=True)


if __name__ == "__main__":
    main()
