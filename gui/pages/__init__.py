"""One package per page. Each is imported when its page is first shown."""
