"""A unit that compiles in a moment. Run it to load the unit and read one entry of its row."""

import sys

from movegen.jit.language import Array, Record, array, int8, kernel, record
from movegen.jit.units import Unit


@record
class Row(Record):
    values: Array[int] = array(int8, 3)


@kernel
def doubled(row: Row, index: int) -> int:
    if (value := row.values[index]) < 0:
        return 2 * value
    return 0


CODE = Unit("tiny", "tests.movegen.jit.tiny")
run = CODE.entry(doubled)

if __name__ == "__main__":
    CODE.load()
    print(run(Row((0, 0, -100)), int(sys.argv[1])), "numba" in sys.modules)
