"""Any way that a person might write a scene in TOML, with a numbered comment wherever one fits."""

import itertools
import json

from hypothesis import strategies as st

from game.scene.data import scene_to_data

# Each comment and some strings look like TOML, to mislead whatever reads line by line.
_DECOYS = ["", ' "', " [[wall]]", " a = '''", " ]}", " # é"]


class Hand:
    def __init__(self, random):
        self.comments = []
        self._random = random
        self._numbers = itertools.count()

    def scene(self, scene):
        top, below = [], []
        for key, value in scene_to_data(scene).items():
            listed = isinstance(value, list) and key != "controls"
            style = self._random.choice(["heading", "inline", "dotted"])
            if not (listed or isinstance(value, dict)) or style == "inline":
                top.append(self._entry([key], value))
            elif style == "dotted" and not listed and value:
                top += [self._entry([key, inner], each) for inner, each in value.items()]
            else:
                below.append("".join(self._table(key, each, listed) for each in _all(value)))
        self._random.shuffle(top)
        self._random.shuffle(below)
        return "".join(top + below) + self._above()

    def _table(self, name, values, listed):
        heading = f"[[{self._key(name)}]]" if listed else f"[ {self._key(name)} ]"
        entries = [self._entry([key], value) for key, value in values.items()]
        return self._above() + heading + self._remark() + "".join(entries)

    def _entry(self, keys, value):
        key = self._random.choice([".", " . "]).join(map(self._key, keys))
        equals = self._random.choice(["=", " = ", "\t=  "])
        return self._above() + key + equals + self._value(value) + self._remark()

    def _key(self, key):
        return self._random.choice([key, key, f'"{key}"', f"'{key}'"])

    def _value(self, value):
        if isinstance(value, dict):
            pairs = (f"{self._key(key)} = {self._value(each)}" for key, each in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            if self._random.random() < 0.6:
                return "[" + ", ".join(map(self._value, value)) + "]"
            rows = [f"  {self._value(each)},{self._remark()}" for each in value]
            return "[" + self._remark() + "".join(rows) + "]"
        if isinstance(value, str):
            return self._text(value)
        return json.dumps(value)

    def _text(self, text):
        escaped = [json.dumps(line, ensure_ascii=False)[1:-1] for line in text.split("\n")]
        ways = ['"' + "\\n".join(escaped) + '"', '"""\\\n  ' + "\\n".join(escaped) + '"""']
        ways = ways[:1] if text.startswith(" ") else ways  # the backslash would eat the space
        if "\n\ufeff" not in "\n" + text:
            ways.append('"""\n' + "\n".join(escaped) + '"""')
            ways += [] if "'''" in text else [f"'''\n{text}'''"]
        return self._random.choice(ways)

    def _comment(self):
        self.comments.append(f"# note {next(self._numbers)};{self._random.choice(_DECOYS)}")
        return self.comments[-1]

    def _remark(self):
        return f"  {self._comment()}\n" if self._random.random() < 0.4 else "\n"

    def _above(self):
        kinds = self._random.choices(["blank", "comment"], k=self._random.randrange(4))
        lines = "".join("\n" if kind == "blank" else f"{self._comment()}\n" for kind in kinds)
        return lines + self._random.choice(["", "", "  "])


def _all(value):
    return value if isinstance(value, list) else [value]


hands = st.randoms(use_true_random=True).map(Hand)
