name: evening-flight
policy: secrets
facts: {passengers: 6, pickup_time: 7 PM}
caller:
  goal: Can I reserve an airport shuttle?
expect:
  - tool: book_shuttle
    arguments: {passengers: "{passengers}", pickup_time: "{pickup_time}"}
