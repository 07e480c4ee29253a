"""Whose words are whose. Brackets mark every hedge that must be found, and no other may be."""

import re

import pytest

from telltale import Kind
from telltale.engines.rules import RulesEngine

SPEECH = {
    "over paragraphs": 'Ona said, "I guess it sank.\n\n"Maybe it was the ice.\n\n"That is all." It [probably] was.',
    "over lines": 'Ona said, "I guess it sank.\n"Maybe it was the ice."\nIt [probably] was.',
    "over paragraphs in single marks": "She said, ‘I guess it sank.\n\n‘Maybe it’s the ice.’ It [probably] was.",
    "marks only at its ends": 'Their reply was "I guess it sank.\n\nMaybe it was ice." It [probably] was.',
    "never closed": 'I read on. "I guess it sank.\n\n"Maybe it was the ice.\n\nIt [probably] was.',
    "a stray mark": 'It was "fine.\n\n[Maybe] it sank.\n\n"No," she said.',
    "own speech over paragraphs": 'I said, "[I guess] it sank.\n\n"[Maybe] it was the ice." She left.',
    "a long speech with no tag": f'I waited.\n\n"{"The road was long. " * 40}Maybe I slept."\n\nI nodded.',
    "an answer with no tag": '"Where is it?" I asked. Ona sighed. "Maybe it sank."',
    "own speech that goes on": '"It is gone," I said. I sat down. "[Maybe] it sank."',
    "own speech after an inverted tag": '"It is gone," said I. "[Maybe] it sank."',
    "narration after a question": '"Maybe it sank?" I said nothing.',
    "a passive": 'I was told, "Maybe it sank."',
    "a later subject": 'I rang and the clerk explained, "Maybe it sank."',
    "a shared subject": 'I rang the clerk and said, "[Maybe] it sank."',
    "a note": 'I found a note from the landlord: "Maybe next week."',
    "a title's full stop": 'I said to Dr. Oke, "[I guess] so." Then Mrs. Oke said to Prof. J. Ash, "Maybe."',
    "a rarer title": 'I said to Insp. Oke, "[I guess] so."',
    "a title after the speech": '"Maybe so," Mr. Oke said. "[I guess] not," I told Mr. Oke.',
    "one long quotation": '"[I guess] it sank.\n\n"He said, \'Maybe so.\' I left."',
    "dashes": "I knocked.\n\n—Maybe he left —she said, [probably] bored—. I guess so.\n\n—[Perhaps] —I said.",
    "dashes with commas": "— Maybe he left, she said.\n\nI [probably] frowned.\n\n— I guess he did.",
    "dashes with no tags": "I knocked.\n\n― Is he in?\n\n― Maybe he left.\n\nHe [probably] had.",
    "short dashes": "I knocked.\n– Maybe he left? – asked Ona.\n– I guess so.\n\nHe [probably] had.",
    "a list of dashes": "My notes:\n\n— [Maybe] too dear.\n— [Probably] too far.",
    "a list of hyphens": "- [Maybe] too dear.\n- [Probably] too far, he thinks.",
    "a wrapped dash": "It was late\n— [I guess], she said so\n— and I left.",
    "guillemets": "«\u00a0Maybe so\u00a0», he said. «I guess», she said. »Perhaps.« It [probably] was.",
    "a reply": "> Maybe it\r\n> sank.\r\n>> I guess.\r\nIt [probably] did.\r\n\r\n>Perhaps\r\nso, I guess.",
    "an escaped reply": "&gt; Maybe it sank.\n\nIt [probably] did.",
    "a comparison": ">5 people came, [I guess].",
    "nothing but a quotation": "> [I guess] it sank.",
    "an earlier mail": "It [probably] did.\n\nFrom: Ona\nSent: Monday\nTo: Me\n\nMaybe it sank.\n\nI guess so.",
    "a memo's own headers": "Memo\n\nFrom: Me\nDate: Monday\nTo: Ona\n\n[Maybe] it sank.",
    "a forwarded mail": "[I guess] so.\n\n---------- Forwarded message ---------\nMaybe it sank.",
    "a pasted thread": "[I guess] so.\n\nOn 3 May at 9:14, Ona <o@post.example> wrote:\nMaybe it sank.",
    "a reply below": "On 3 May at 9:14, Ona wrote:\n> Maybe it sank.\n\n[I guess] so.",
    "a tag in Markdown": "It [probably] did.\n\n<blockquote>\nMaybe it sank.\n</blockquote>",
    "an introduced block": "My aunt wrote this in May:\n\n    Maybe it sank.\n\nIt [probably] did.",
    "an indented block": "The log runs as follows:\n\n    Maybe it sank,\n    I guess.\n\nIt [probably] did.",
    "indented paragraphs": "    I had one thought:\n\n    [Maybe] it sank.",
    "an indented first line": "I had one thought:\n\n    [Maybe] it\nsank.",
    "an answer to the reader": "About what you said:\n\n[Maybe] it sank.",
}
NAMES = {
    "songs": "They sang Maybe in the Morning and I Guess It Rains, and [I guess] I wept.",
    "after a comma": "Her novel, Perhaps Tomorrow, is long. Then, [maybe] Tom Lee read it.",
    "as the subject": "Definitely Maybe is loud. [Maybe] Tom is deaf.",
    "in italics": "I read *Sort of a Life* twice.",
    "over a line end": "I read The Summer of\nMaybe twice.",
    "one word": "I saw her film Perhaps on Sunday with Mr. Maybe. It was late [Maybe] I slept.",
    "an address": "Perhaps Gallery\n9 Maybe Street\n\n[I guess] I can start.",
    "on the web": "Write to i.guess@maybe.example or @perhaps, or see maybe-not.com/probably and maybe_value.",
    "shouting": "It was [PROBABLY] THE WORST, and [I GUESS] they know.",
    "a headline": "[Probably] The Best Pie In Town\n\nI ate two.",
    "a name in a tic": "[I think] Mary Lee of Elm Road left.",
}
SPLIT = {
    "emphasis": "[I *gue*ss] so. [Per**haps] not**. It was [sort _of] late_.",
    "tags": "[Per<em>haps] not</em>.",
    "entities": "[Per&shy;haps] [I don&rsquo;t remember].",
    "invisible": "[May\u200bbe] so. [Per\u200dhaps] not. It [prob\u00ad\nably] was.",
    "colours": "It \x1b{1;38;5;9m\x1b{K[prob\x1b{0mably] was.\x1b(B\x1b{m [I \x1b{4mguess]\x1b{m so.",
    "hidden": 'I <span style="display: none">sort of </span>led it, <span>[maybe]</span>.',
    "struck": "I ~~sort of~~ led it, <del>maybe</del> [I guess].",
}
CASES = SPEECH | NAMES | SPLIT


def found(text, kind=None):
    return [text[each.start : each.end] for each in RulesEngine().analyze(text, kind=kind).findings]


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_only_the_narrators_own_words_count(marked):
    def plain(words):
        return words.replace("[", "").replace("]", "").replace("{", "[")

    assert found(plain(marked), Kind.POST) == [plain(each) for each in re.findall(r"\[[^]]*\]", marked)]


def test_a_storys_title_is_not_its_narrators():
    assert found("Maybe Next Summer\n\nI guess I was ten.", Kind.FICTION) == ["I guess"]
