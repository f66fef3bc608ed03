import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memctl.model.terms import index_terms, query_terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying", "We deploy on Tuesdays"),
        ("what is Dana's role?", "Dana has two roles"),
        ("lodz cafe", "Łódź Café"),
        ("ＡＰＩ", "the api"),
        ("部署", "周五不要部署api服务"),
        ("api", "周五不要部署api服务"),
        ("猫", "我养了一只猫"),
        ("会議", "明日の会議は十時です"),
        ("サーバー", "本番サーバーを再起動"),
        ("배포", "금요일에는 배포하지 않는다"),
        ("กาแฟ", "ฉันชอบดื่มกาแฟทุกเช้า"),
        ("किताब", "मेरी किताब कहाँ है"),
        ("серверы", "перезапуск сервера"),
        ("PAY-1187", "see pay-1187."),
        ("1187", "see PAY-1187"),
        ("c++", "written in C++, mostly"),
        ("flags.yaml", "edit config/flags.yaml"),
        ("invoice lines", "parse_invoice_lines is slow"),
        ("user permission", "call getUserPermissions()"),
        ("getuserpermissions", "call getUserPermissions()"),
        ("postgres 16", "postgres16"),
        ("to be or not", "To be or not to be"),
        ("*", "never SELECT * here"),
        ("🚀", "shipped 🚀"),
    ],
)
def test_a_text_holds_every_term_of_a_query_for_it(query, text):
    assert query_terms(query)
    assert set(query_terms(query)) <= set(index_terms(text))


@pytest.mark.parametrize(
    ("query", "text"), [("c++", "c# and c"), ("OPS-77", "OPS-78 has 77"), ("部署", "署部")]
)
def test_the_whole_token_tells_lookalikes_apart(query, text):
    assert not set(query_terms(query)) <= set(index_terms(text))


def test_stop_words_stay_out_of_a_query():
    assert query_terms("When didn't the train leave?") == ["train", "leav"]
    assert query_terms("我的猫是什么") == ["猫"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters()))
def test_any_text_finds_itself(text):
    terms = index_terms(text)
    assert set(query_terms(text)) <= set(terms)
    assert all(term.encode() and len(term.split()) == 1 for term in terms)
