#!/bin/sh
# Run in this folder. The three commands fill generated/, which paper.tex reads.
set -e

imbbench run --config experiment.toml

imbbench paper results -o generated --plugin safe_smote.py \
    --proposed 'safe_smote(k=5)+decision_tree' \
    --only decision_tree --only random_under+decision_tree \
    --only smote+decision_tree --only smote+enn+decision_tree \
    --label 'safe_smote(k=5)+decision_tree=Safe-SMOTE' --label decision_tree=None \
    --label random_under+decision_tree=RUS --label smote+decision_tree=SMOTE \
    --label smote+enn+decision_tree=SMOTE+ENN

imbbench plot smote smote+enn safe_smote --dataset ecoli3 --plugin safe_smote.py \
    --label smote=SMOTE --label enn=ENN --label safe_smote=Safe-SMOTE -o generated/samplers.pdf
