"""Modified SMOTE."""

from imbbench_methods.samplers.generators import MsmoteGenerator
from imbbench_methods.samplers.oversampler import NeighbourOversampler


class MSMOTE(NeighbourOversampler):
    """SMOTE that skips noise and moves border rows only towards their nearest minority row.

    Hu, Liang, Ma and He (2009). Other implementations let that partner be a majority row.
    """

    def _generator(self) -> MsmoteGenerator:
        return MsmoteGenerator(self.k_neighbors)
