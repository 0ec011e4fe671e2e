first_name: Tobin
last_name: Marsh
booking_number: "73915"
island: Cedar Island
day: Thursday
sailing: morning
passengers: 2
vehicle: none
ticket_type: Saver
