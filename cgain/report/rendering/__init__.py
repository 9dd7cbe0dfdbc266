"""Tables, figures and pages as HTML, files and terminal output."""
