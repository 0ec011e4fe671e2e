customer_name: Priya Raman
account_number: "40718265"
pin: "7294"
phone: "202-555-0118"
service_address: 9 Foundry Lane
