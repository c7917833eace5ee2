-- The source of library.sqlite: sqlite3 library.sqlite < library.sql
PRAGMA page_size = 512;
CREATE TABLE book (title TEXT, author TEXT, branch TEXT, on_loan INTEGER);
INSERT INTO book VALUES
  ('Salt Roads', 'Mara Quill', 'Northgate', 1),
  ('The Late Ferry', 'Mara Quill', 'Harbour', 0),
  ('Winter Bees', 'Tom O''Dowd', 'Harbour', 1),
  ('A Map of Moss', 'Ines Varga', 'Old Mill', 0),
  ('Paper Birds', 'Ines Varga', 'Northgate', 1),
  ('Low Tide', 'N/A', 'Old Mill', 0);
