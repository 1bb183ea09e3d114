SELECT order_id, amount
FROM orders
WHERE day = current_date() AND amount > 1000
