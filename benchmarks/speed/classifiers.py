"""`knn` and `cart` beside scikit-learn's classes on a card fold, fitting and predicting."""

from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.speed.inputs import card_fold
from benchmarks.speed.measure import report
from benchmarks.speed.trial import trial
from imbbench_methods.classifiers.adapted import KNN
from imbbench_methods.ensembles.forests import RandomForest


def main() -> None:
    X, y, test, labels = fold = card_fold()
    cart = RandomForest(1, bootstrap=False, max_features=None, random_state=0)
    for name, model, library in (
        ("knn", KNN(), KNeighborsClassifier()),
        ("cart", cart, DecisionTreeClassifier(random_state=0)),
    ):
        trial(model, (X[:30_000], y[:30_000], test, labels))
        ours, peer = trial(model, fold), trial(library, fold)
        extra = f"AP {ours.precision:.3f}, peer {peer.precision:.3f}"
        report(f"{name}, card", ours.seconds, peer.seconds, 10, extra)


if __name__ == "__main__":
    main()
