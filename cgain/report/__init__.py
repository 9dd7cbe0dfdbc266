"""Pages, tables and figures. Only a page's own folder knows what the page is about."""
