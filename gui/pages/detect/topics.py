"""The lower row's tabs, grouped under the questions that they answer."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from core.detect.settings import DetectSettings
from core.detect.tabs import TABS, TOPICS
from core.settings import Choice
from gui.pages.page import Page
from gui.widgets.choices import Tabs
from gui.widgets.layout import row


class TopicTabs(QWidget):
    """A bar of topics, and beside it the tabs of the open topic if it has several."""

    def __init__(self, page: Page[DetectSettings]) -> None:
        super().__init__()
        self._page, self._topic = page, ""
        self._last = {tab.topic: name for name, tab in reversed(TABS.items())}
        choice = Choice("Question", TOPICS, help="What the lower row answers.")
        self.topics, self.tabs = Tabs(choice), page.tabs("view.tab")
        self.topics.setObjectName("detect.topic")  # Not a part: a lesson keeps it with the tabs.
        self.tabs.setProperty("minor", True)
        self.topics.edited.connect(lambda topic: page.change({"view.tab": self._last[topic]}))
        self.setLayout(row(self.topics, None, self.tabs))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def follow(self, tab: str) -> None:
        topic = TABS[tab].topic
        self._last[topic] = tab
        if topic != self._topic:
            self._topic, own = topic, [name for name in TABS if TABS[name].topic == topic]
            self.topics.set_value(topic)
            self.tabs.offer(own, tab)
            self.tabs.setVisible(len(own) > 1)
