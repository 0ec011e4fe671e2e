name: declines-refund
description: The caller mentions a refund only to turn it down.
policy: support
facts:
  customer: Casey Morgan
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  email: casey@example.com
  address: 12 Maple Street
caller:
  persona: someone who wants to keep the order
  turns:
    - one_of:
        - My pin is four seven two nine.
        - Four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - I don't want the thirty dollar refund.
        - Skip the thirty dollar refund. I'll keep the order.
        - I'd rather keep it than get the thirty dollar refund.
      act: declines_action
  reactions:
    - hears: asks_verification
      say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
