"""The English taggers of Pei, Sun and Xu (CoNLL 2019)."""
