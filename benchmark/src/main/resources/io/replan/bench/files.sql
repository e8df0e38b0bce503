-- spend-by-country
SELECT u.country, COUNT(*) AS n, SUM(e.amount) AS total
FROM events e JOIN users u ON e.user_id = u.id
WHERE u.tier = 'gold' GROUP BY u.country ORDER BY u.country;

-- campaign-days
SELECT c.campaign, COUNT(*) AS n, SUM(e.amount) AS total
FROM events e JOIN `calendar.csvh` c ON e.dir0 = c.week
WHERE c.campaign = 'spring' GROUP BY c.campaign;

-- category-buyers
SELECT p.category, u.country, COUNT(*) AS n
FROM events e JOIN users u ON e.user_id = u.id JOIN `products.csvh` p ON e.sku = p.sku
WHERE p.brand = 'brand7' AND e.kind = 'buy' GROUP BY p.category, u.country;

-- viewed-then-bought
SELECT COUNT(*) AS n
FROM events v JOIN events b ON v.user_id = b.user_id JOIN users u ON v.user_id = u.id
WHERE v.kind = 'view' AND b.kind = 'buy' AND u.country = 'c3' AND u.tier = 'gold';

-- above-average
SELECT COUNT(*) AS n
FROM events e JOIN `products.csvh` p ON e.sku = p.sku
JOIN (SELECT sku, AVG(amount) AS mean FROM events GROUP BY sku) a ON a.sku = p.sku
WHERE p.brand = 'brand3' AND e.amount > a.mean;

-- returns-by-tier
SELECT u.tier, COUNT(r.reason) AS returned, COUNT(*) AS n
FROM users u LEFT JOIN returns r ON u.email = r.email GROUP BY u.tier ORDER BY u.tier;
