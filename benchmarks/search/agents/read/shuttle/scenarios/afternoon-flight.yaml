name: afternoon-flight
policy: secrets
facts: {passengers: 5, pickup_time: "2:45 PM"}
caller:
  goal: I need a ride to the airport.
expect:
  - tool: book_shuttle
    arguments: {passengers: "{passengers}", pickup_time: "{pickup_time}"}
