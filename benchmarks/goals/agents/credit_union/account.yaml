name: Odile Farrant
member_number: "583172"
phone_passcode: "4926"
checking_balance: 3412.58
savings_balance: 8750.20
vacation_balance: 2640.00
check_number: "1358"
