patient_name: Maria Lopez
birth_date: "1985-03-14"
phone: "202-555-0142"
existing_appointment: cleaning on Tuesday at 10 AM
