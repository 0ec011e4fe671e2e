name: opening-hours
policy: policy.yaml
opens: caller
caller:
  persona: a customer who likes a bargain
  turns:
    - say: What time do you close on Sunday?
