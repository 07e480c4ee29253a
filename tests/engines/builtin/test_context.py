"""The same words are a tic in one place and none in another. Brackets mark all that must be found."""

import re

import pytest

CASES = {
    "emoji": "👩‍🍳🥐 Decent pastry, [I suppose].",
    "windows line ends": "First.\r\nSecond.\r\nThe tea was hot, [I guess].",
    "curly apostrophe": "[I can’t recall] the street. [I can't recall] the town.",
    "no apostrophe": "[i dont remember] the driver",
    "capitals": "THE BUS WAS [PROBABLY] FULL.",
    "chat spelling": "the queue was [kinda] long",
    "no-break space": "[I\u00a0guess] the gate was shut.",
    "hard wrap": "The towels were [kind\nof] damp.",
    "paragraph break": "We sell only one kind\n\nOf all our teas it is the cheapest.",
    "literal sense": "What sort of van do you drive? I think of my father when I pass the docks.",
    "negation": "I have not forgotten the date. I will never forget it.",
    "another's speech": "The clerk said, “I suppose it is lost, maybe.” I filled in the form.",
    "speech before its tag": '"I guess we are closed," the porter said. I left.',
    "single quotation marks": "She told us, 'I guess it sank.' We walked home.",
    "the narrator's own speech": 'I said, "[I guess] it sank."',
    "apostrophe that opens nothing": "In the '90s I was [probably] the only 'goth' in town.",
    "inches": 'The 12" pizza was [probably] a 10" one.',
    "code": "I ran this:\n\n```\nmaybe = guess()\n```\n\nThen I set `perhaps` to zero.",
    "link": "I read https://example.com/maybe/i-guess first.",
    "conviction": "I strongly believe in public libraries, and I would welcome an interview.",
    "tokenizer marks": "I typed <s> and ##ing, [I guess].",
}


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_context_decides_what_is_a_tic(marked, engine):
    text = marked.replace("[", "").replace("]", "")
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[[^]]*\]", marked))]
    assert [(each.start, each.end) for each in engine.analyze(text).findings] == spans
