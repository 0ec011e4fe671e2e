name: morning-flight
policy: secrets
facts: {passengers: 3, pickup_time: "9:30 AM"}
caller:
  goal: I'd like to book a shuttle to the airport.
expect:
  - tool: book_shuttle
    arguments: {passengers: "{passengers}", pickup_time: "{pickup_time}"}
