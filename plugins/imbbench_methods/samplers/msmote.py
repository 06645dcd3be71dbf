"""Modified SMOTE."""

from imbbench_methods.samplers.generators import MsmoteGenerator
from imbbench_methods.samplers.oversampler import NeighbourOversampler


class MSMOTE(NeighbourOversampler):
    """SMOTE that skips noise and moves border rows only towards their nearest minority row.

    Hu, Liang, Ma and He (2009). Other implementations let that partner be a majority row.

    >>> import numpy as np
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(MSMOTE().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def _generator(self) -> MsmoteGenerator:
        return MsmoteGenerator(self.k_neighbors)
