"""Finds the explanation of any plot, number or control."""

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtWidgets import QToolTip, QWhatsThis, QWidget

from core.lessons.glossary import GlossaryEntry, entry_for
from gui.lessons.glossary import Explanation
from gui.widgets.parts import lineage_of, parts_of
from gui.widgets.text import plain_tip

HELP_EVENTS = (
    QEvent.Type.ToolTip,
    QEvent.Type.WhatsThis,
    QEvent.Type.QueryWhatsThis,
    QEvent.Type.ContextMenu,
)


def entry_of(page: str, widget: QWidget | None) -> GlossaryEntry | None:
    """The glossary entry of the widget or its nearest ancestor that has one, or None."""
    parts = (each.objectName() for each in lineage_of(widget) if each.property("part"))
    return next(filter(None, (entry_for(page, part) for part in parts)), None)


def explain(page: str, widget: QWidget) -> None:
    if entry := entry_of(page, widget):
        Explanation(widget.window(), entry).pop_up(widget.mapToGlobal(QPoint(20, 24)))


def answer_help(window: QWidget, page: str, event: QEvent) -> bool:
    """Handle a hover, right-click or "Explain" click that no widget on the page took."""
    assert isinstance(event, QHelpEvent | QContextMenuEvent)
    entry = entry_of(page, window.childAt(window.mapFromGlobal(event.globalPos())))
    if entry and event.type() == QEvent.Type.ToolTip:
        QToolTip.showText(event.globalPos(), plain_tip(f"{entry.term}. {entry.meaning}"), window)
    elif entry and event.type() != QEvent.Type.QueryWhatsThis:
        QWhatsThis.leaveWhatsThisMode()
        Explanation(window, entry).pop_up(event.globalPos())
    return entry is not None


def define_in_tooltips(name: str, page: QWidget) -> None:
    """Append the glossary's definition to the tooltip of each control on the page."""
    for part in parts_of(page):
        if hasattr(part, "edited") and (entry := entry_for(name, part.objectName())):
            definition = plain_tip(f"{entry.term}. {entry.meaning}")
            for widget in (part, *part.findChildren(QWidget)):
                if widget.toolTip() and definition not in widget.toolTip():
                    widget.setToolTip(widget.toolTip() + definition)
