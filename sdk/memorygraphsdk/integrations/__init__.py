"""The classes of the first SDK, which need no framework. New code uses `frameworks`."""

from memorygraphsdk.integrations.autogen import MemoryGraphAutoGenHistory
from memorygraphsdk.integrations.crewai import MemoryGraphCrewMemory
from memorygraphsdk.integrations.langchain import MemoryGraphMemory
from memorygraphsdk.integrations.llamaindex import MemoryGraphChatMemory, MemoryGraphRetriever

__all__ = [
    "MemoryGraphAutoGenHistory",
    "MemoryGraphChatMemory",
    "MemoryGraphCrewMemory",
    "MemoryGraphMemory",
    "MemoryGraphRetriever",
]
