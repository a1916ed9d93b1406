from tests.ops.inputs import normal
from tests.ops.table import FLOATS, Row

ROWS = [
    Row("cast_storage", normal(2, 3), stype="default", dtypes=FLOATS),
]
