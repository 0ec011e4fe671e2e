customer_name: Daniel Carter
phone: "202-555-0177"
address: 42 Willow Street
existing_order_number: "5831"
