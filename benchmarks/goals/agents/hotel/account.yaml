guest_name: Laura Bennett
last_name: Bennett
confirmation_code: HL4827
phone: "202-555-0163"
existing_reservation: king room, June 12, two nights
