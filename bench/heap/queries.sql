-- Fills an in-memory database, then queries and updates it, round after round.
CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR, region INT)
  AS SELECT x, 'customer ' || x, MOD(x * 7, 40) FROM SYSTEM_RANGE(1, 2000);
CREATE TABLE sale(id INT PRIMARY KEY, customer INT, amount DECIMAL(10, 2), note VARCHAR)
  AS SELECT x, 1 + MOD(x * 13, 2000), MOD(x * 37, 10000) / 7.0, 'sale number ' || x FROM SYSTEM_RANGE(1, 30000);
CREATE INDEX sale_by_customer ON sale(customer);
-- Each round:
SELECT c.region, COUNT(*), SUM(s.amount * 1.19) FROM sale s JOIN customer c ON c.id = s.customer
  WHERE MOD(s.id + {round}, 3) > 0 GROUP BY c.region;
SELECT id, UPPER(note) || amount AS label FROM sale WHERE note LIKE '%{round}%' OR amount > 700 ORDER BY label LIMIT 50;
UPDATE sale SET amount = amount + 1, note = 'round {round}, sale ' || id WHERE MOD(id + {round}, 20) = 0;
SELECT COUNT(DISTINCT SUBSTRING(note, 4) || customer) FROM sale WHERE id > {round};
