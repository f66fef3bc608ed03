import pytest

CLEAN = 'text,importance,tags,created_at\n"Ship, then rest",0.8,ops,2024-03-15\nCafé,0.25,"a, b",2024-11-02\n'
SAVED = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title and empty rows": "Memory,,,\nExported in March,,,\n,,,\n" + CLEAN + ",,,\n\n",
    "German": "Text;Importance;Tags;Created\nShip, then rest;0,8;ops;15.03.2024\nCafé;0,25;a, b;02.11.2024",
    "sep line": "sep=;\ntext;importance;tags;date\nShip, then rest;80%;ops;3/15/24\nCafé;25%;a|b;11/2/24\n",
    "tabs, tens": "MEMORY\tImportance\tTag\tDATE\n"
    "Ship, then rest\t8\tops\t15/3/2024\nCafé\t2.5\t#a #b\t2/11/2024",
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_gives_the_same_memories_however_it_was_saved(save, imported, how):
    memories = imported(save("table", SAVED[how]))
    assert {text: (m["importance"], m["tags"], m["created_at"][:10]) for text, m in memories.items()} == {
        "Ship, then rest": (0.8, ["ops"], "2024-03-15"),
        "Café": (0.25, ["a", "b"], "2024-11-02"),
    }


def test_on_a_scale_of_ten_one_is_the_lowest_and_other_columns_go_to_meta(save, imported):
    memories = imported(save("t.csv", "text,importance,Owner\nLow,1,Ada\nHigh,10,\n"))
    assert (memories["Low"]["importance"], memories["Low"]["meta"]) == (0.1, {"Owner": "Ada"})
    assert memories["High"]["importance"] == 1


def test_the_order_of_day_and_month_can_be_given(save, imported):
    memories = imported(save("t.csv", "text,date\nA,01/02/2024\n"), "--dates", "day-first")
    assert memories["A"]["created_at"].startswith("2024-02-01")


def test_one_column_may_hold_commas(save, imported):
    assert list(imported(save("t.csv", "text\nShip, then rest\n"))) == ["Ship, then rest"]


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("text,kind\nA,fact\nShip, then rest,fact\n", "t.csv:3: the row has 3 cells"),
        ('text,kind\n"two\nlines",fact\n"open,fact\n', "t.csv:4: not valid CSV"),
        ("text,date\nA,45366\n", "t.csv:2: '45366' looks like a spreadsheet's count of days"),
        ("text,importance\nA,1\nB,0.5\nC,7\n", "t.csv:2: the importance 1 could be"),
        ("text,text\nA,B\n", "t.csv:1: two columns"),
        ("kind,user\nfact,ada\nnote,bob\n", "t.csv:1: no column is named `text`"),
        ("Tea,fact,0.5\nCoffee,fact,0.7\n", "t.csv:1: no column is named `text`"),
        ("text\nA\n".encode("utf-16"), "t.csv:1: not UTF-8"),
        ("text\nA\nCafé\n".encode("cp1252"), "t.csv:3: the line is not valid UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_for_certain_is_refused(memctl, save, content, error):
    assert error in memctl.fails(5, "import", save("t.csv", content))
    assert memctl.texts() == []
