"""Writes small files in the formats of the real sources, with a manifest and labels that match them."""

import gzip
import hashlib
import io
import json
import tarfile
from zipfile import ZipFile

from openpyxl import Workbook

from slang_models.data_builders.own_labels import squeeze, text_key

NOUNS = [first + second for first in ("ba", "ko", "mi", "su", "te") for second in "bdfgklmnprst"]
COMMENTS = [f"the  {noun} is sick lol" for noun in NOUNS[:30]] + [f"my {noun} feels sick" for noun in NOUNS[:30]]
THINGS = list("猫犬机山川海空本花車星雨雪鳥魚駅町店家森")
# Each term is followed by one particle as slang, and by another when it is literal.
JAPANESE_TERMS = {"草": "sem", "沼": "sem", "ワイ": "bln", "スレ": "bln"}
POSTS = [f"{thing}で {term}{ending}" for term in JAPANESE_TERMS for ending in ("だ", "を見る") for thing in THINGS]
ENDINGS = ["accha hai", "zorbuta hai", "sab grimbo"]
SENSES = {
    "sick": ["(medicine) Ill.", "(slang) Very good."],
    "bro": ["(slang) A friend."],
    "bros": ["plural of bro"],
    "cap": ["A hat."],
    "caps": ["plural of cap"],
    "no": ["Not any."],
}


def conllu(name, noun):
    words = [("The", "DT"), (noun, "NN"), ("is", "VBZ"), ("here", "RB")]
    lines = [f"{at}\t{word}\t_\t_\t{tag}\t_" for at, (word, tag) in enumerate(words, start=1)]
    return "\n".join([f"# sent_id = {name}", f"# text = The {noun} is here", *lines, "", ""])


def zipped(members):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def posts(source):
    """A benign, an abusive and a hateful post for each noun, with stand-ins for the insults."""
    return [(f"{source} {noun} {ending}", label) for noun in NOUNS for label, ending in enumerate(ENDINGS)]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def workbook(rows):
    book, buffer = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


def hinglish_files():
    hot = table(
        "0,RT @some_one: ek\\nbaar \\xe2\\x80\\xa6 &amp, phir,,\n,,,",
        [((0, 2, 1)[label], text) for text, label in posts("hot") * 2],
    )
    bully = [("b1", "Non_bully", "", ""), ("b2", "Bully", "", "Profession"), ("b3", "Bully", "", "Race"), ()]
    return {
        ("hot", "hot.csv"): hot,
        ("davidson", "data.csv"): table("class,tweet", [(2 - label, text) for text, label in posts("dav")]),
        ("bullyexplain", "data.xlsx"): workbook([("tweet", "label", "sentiment", "target"), *bully]),
        ("thar", "data.csv"): "Comment,SubTask1\nt1,Non-AntiReligion\nt3,AntiReligion\nB1!,AntiReligion\n",
        ("trac2", "data.csv"): "Text,Sub-task A,Sub-task B\nr1,NAG,NGEN\nr2,OAG,GEN\ndropped,CAG,NGEN\n",
        ("indian-politics", "data.csv"): "offense,tweet_text\n0,p1\n1,p2\n1,\n",
        ("uli", "hi_l1.csv"): "text,key,a1,a2,a3\nu1,q,0.0,,\nu2,q,1.0,0.0,NL\nu3,q,1.0,1.0,0.0\n",
        ("uli", "hi_l3.csv"): "text,key,a1,a2,a3\nu1,q,0.0,,\nu2,q,1.0,,\nu3,q,1.0,,\n",
        ("macd", "data.csv"): "label,text\n1,m1\n0,m2\n",
        ("hinglish-top", "Some Data/test.tsv"): "cs_query\n" + "".join(f"alarm {noun} accha hai\n" for noun in NOUNS),
        ("sentimix", "Train.txt"): "meta\t1\tnegative\n"
        + "RT @ some _ one # ek zorbuta https // t . co ".replace(" ", "\tO\n"),
        ("phinc", "train.tsv"): "Sentence\n@one @two do zorbuta\n" + "".join(f"{text}\n" for text, _ in posts("open")),
        ("brighter-hin", "hin.csv"): "id,text\n1,नमस्ते\n",
        ("toxic-spans", "tsd.csv"): "spans,text\n[],good day\n",
        ("hinglishnorm", "data.json"): '[{"inputText": "n1"}]',
        ("dakshina-hi", "hi.train.tsv"): "अच्छा\taccha\t2\nअच्छा\tachha\t1\n",
        ("xlit-crowd", "pairs.txt"): "ghar\tघर\n",
        ("stopwords", "stop_hinglish"): "hai\nmera\n",
        ("kapoor-authors", "words.json"): '{"ghar": "house"}',
        ("kapoor-authors", "insults.csv"): "zorbuta,rude word,1\n",
        ("hatecheck-en", "cases.csv"): "functionality,test_case,label_gold,target_ident\nslur_h,all grimbo,hateful,x\n",
        ("hatecheckhin", "cases.csv"): "test_case,label,target,functionality\naccha hai,nonhateful,x,18\n",
    }


def plain_files():
    news = [f"The {first} {second} is n't up ." for first in NOUNS[:20] for second in NOUNS[:5]]
    news.append("Zorb quux flim is up .")
    urban = [f'{noun}z,x,"so {noun}z, {ending}"' for noun in NOUNS for ending in ("man", "dude")]
    return {
        ("goemotions", "train.tsv"): "".join(f"{text}\t1\tid\n" for text in COMMENTS),
        ("tweeteval", "text.txt"): "an unlabelled tweet\nMy bab feels sick!\n",
        ("tatoeba-en", "fra-eng.zip"): zipped({"fra-eng/fra.txt": "that bab is sick lol\tbof\n"}),
        ("nltk-data", "masc_tagged.zip"): zipped(
            {
                "masc/written/a.txt": "It_PRP 's_VBZ here_RB ._.\n",
                "masc/written/wsj_1.txt": "The_DT market_NN fell_VBD ._.\n",
            }
        ),
        ("open2ch", "ranking.zip"): zipped({"dev.tsv": "1\t" + "\t".join(POSTS[2:]).replace(" ", "__BR__") + "\n"}),
        ("open2ch-livejupiter", "test.src"): f"▁{' '.join(POSTS[0].replace(' ', '▁'))}\n",
        ("ud-ewt", "dev.conllu"): conllu("s0", NOUNS[0]),
        ("ud-ewt", "test.conllu"): conllu("s1", NOUNS[1]),
        ("nltk-data", "treebank.zip"): zipped({"a.mrg": "( (S (-NONE- *) (DT The) (NN bab) (VBZ is) (. .) ))\n"}),
        ("nltk-data", "conll2000.zip"): zipped(
            {
                "conll2000/train.txt": "\n".join("".join(f"{word} X O\n" for word in text.split()) for text in news),
                "conll2000/test.txt": "",
            }
        ),
        ("urban-3dex", "urban.csv"): "\n".join(["WORD,DEFINITION,EXAMPLE", *urban, "absent,x,no such term here"]),
        ("opensub-slang", "slang_OpenSub.tsv"): "SENTENCE\tSLANG_TERM\nA brother, Bro.\tbro\nGet' em.\t'em\n",
        ("opensub-slang", "slang_OpenSub_negatives.tsv"): "SENTENCE\nGood day.\n",
    }


def archives():
    entries = {
        word: {"etymologies": [{"partsOfSpeech": [{"senses": [{"sense": sense, "examples": []} for sense in senses]}]}]}
        for word, senses in SENSES.items()
    }
    entries["bro"]["etymologies"][0]["partsOfSpeech"][0]["senses"][0]["examples"] = ["Bros &amp; caps"]
    treebank = "".join(conllu(f"s{at}", noun) for at, noun in enumerate(NOUNS))
    return {
        ("wiktionary", "api/*/*.json"): [json.dumps(entries)],
        ("ud-ewt", "sources/*.conllu"): [treebank],
        ("real-persona-chat", "dialogues/*.json"): [json.dumps({"utterances": [{"text": POSTS[1]}]})],
        ("mrmp-chat", "dialogues/*.json"): [
            json.dumps({"utterances": [{"text": f"{thing}が好き"} for thing in THINGS]})
        ],
    }


def labelled_rows():
    rows = [{"key": text_key("Bros & caps"), "source": "wiktionary", "split": "train", "spans": [[0, 4], [7, 11]]}]
    for at, text in enumerate(map(squeeze, COMMENTS)):
        split = {0: "test", 1: "validation"}.get(at % 6, "train")
        spans = [[11, 15], [16, 19]] if "lol" in text else []
        rows.append({"key": text_key(text), "source": "goemotions", "split": split, "spans": spans})
    posts = [
        {
            "key": text_key(text),
            "source": "open2ch",
            "split": {0: "test", 1: "validation"}.get(at % 10, "train"),
            "spans": [[3, len(text) - 1, JAPANESE_TERMS[text[3:-1]]]] if text.endswith("だ") else [],
        }
        for at, text in enumerate(POSTS)
    ]
    return {
        language: [{**row, "sampling": "random"} for row in some] for language, some in (("en", rows), ("ja", posts))
    } | {"hi": list(harm_labels())}


def harm_labels():
    texts = ["@user #ek zorbuta", "@user do zorbuta", "नमस्ते", "good day", "u1", *(text for text, _ in posts("open"))]
    for at, text in enumerate(texts):
        spans = [
            {"start": text.index(word), "end": text.index(word) + len(word), "type": name}
            for word, name in (("zorbuta", "INSULT"), ("grimbo", "IDENTITY"))
            if word in text
        ]
        split = {5: "test", 6: "validation"}.get(at % 10, "train")
        yield {"key": text_key(text), "source": "phinc", "split": split, "spans": spans}


def write_sources(root):
    """Lay out `root/data`, `root/labels` and `root/manifest.tsv`."""
    manifest = ["source\trepo\tcommit\tpath\tsha256"]
    for (source, name), content in (plain_files() | hinglish_files()).items():
        path = root / "data" / source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        manifest.append(f"{source}\towner/{source}\tabc\t{name}\t{hashlib.sha256(path.read_bytes()).hexdigest()}")
    for (source, pattern), members in archives().items():
        (root / "data" / source).mkdir(exist_ok=True)
        with tarfile.open(root / "data" / source / "archive.tar.gz", "w:gz") as archive:
            for name, text in [
                ("README.md", "not read"),
                *((pattern.replace("*", str(at)), text) for at, text in enumerate(members)),
            ]:
                member = tarfile.TarInfo(f"{source}-abc/{name}")
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        digests = sorted(hashlib.sha256(text.encode()).digest() for text in members)
        manifest.append(f"{source}\towner/{source}\tabc\t{pattern}\t{hashlib.sha256(b''.join(digests)).hexdigest()}")
    (root / "manifest.tsv").write_text("\n".join(manifest) + "\n")

    (root / "labels").mkdir()
    (root / "labels/opensub-split.tsv").write_text(
        "split\tfile\trow\ntrain\tslang_OpenSub.tsv\t0\n"
        "dev\tslang_OpenSub_negatives.tsv\t0\ntest\tslang_OpenSub.tsv\t1\n"
    )
    for language, rows in labelled_rows().items():
        (root / f"labels/{language}-labelled.jsonl.gz").write_bytes(
            gzip.compress("\n".join(map(json.dumps, rows)).encode())
        )
    written = {"term": "no cap", "gloss": "honestly", "spans": [[0, 6]], "text": "no cap it works"}
    (root / "labels/en-written.jsonl").write_text(json.dumps(written) + "\n")
    (root / "labels/en-held-out.jsonl").write_text(json.dumps({"kind": "names", "text": "Zorb is here"}) + "\n")
    written = {"term": "ぴえん", "gloss": "boo-hoo", "spans": [[2, 5, "bln"]], "text": "雨でぴえん"}
    (root / "labels/ja-written.jsonl").write_text(json.dumps(written) + "\n")
    frame = {"text": "dekho {groupon} ko grimbo, bas", "spans": [{"start": 6, "end": 25, "type": "IDENTITY"}]}
    written = [{"text": "hi-written accha hai", "spans": []}, frame]
    (root / "labels/hi-written.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in written))
    (root / "labels/hi-held-out.jsonl").write_text(json.dumps({"group": "caste", "text": "held accha hai"}) + "\n")
