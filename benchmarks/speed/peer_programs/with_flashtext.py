"""FlashText: exact matches in a trie, with no tokens. It shows the least that this job can cost."""

import shared
from flashtext import KeywordProcessor

keywords = KeywordProcessor()
for form, senses in shared.senses_by_form().items():
    keywords.add_keyword(form, senses)
for post in shared.posts():
    shared.write(post, keywords.extract_keywords(post["text"], span_info=True))
