// Written for the demo. No ticket is a real customer's.

export type Category = 'billing' | 'shipping' | 'account' | 'technical';

export interface Ticket {
  category: Category;
  /** What the scripted model answers. */
  summary: string;
  text: string;
}

const ticket = (category: Category, summary: string, text: string): Ticket => ({ category, summary, text });

export const LONG_MIXED_TICKETS: readonly Ticket[] = [
  ticket(
    'billing',
    'Charged twice for one order and wants the duplicate refunded.',
    'Chào shop, hôm thứ Hai mình đặt một cái nồi chiên, app báo payment failed nên mình bấm thanh toán lại. Sáng nay check bank statement thì thấy bị trừ tiền hai lần, mỗi lần 1.290.000₫. I only received one confirmation. Please refund the duplicate charge giúp mình nhé, cuối tuần mình phải đóng tiền nhà.',
  ),
  ticket(
    'shipping',
    'Parcel is marked delivered but never arrived.',
    'Đơn của em hiện status là delivered từ chiều hôm qua mà em chưa nhận được gì hết. Em đã hỏi bảo vệ chung cư và cả hàng xóm, nobody has seen the parcel. The driver never called me. Trong đó là quà sinh nhật cho mẹ em, nên anh chị check lại với bên vận chuyển gấp giùm em được không ạ?',
  ),
  ticket(
    'account',
    'Cannot sign in because codes go to an old phone number.',
    'Mình mới đổi số điện thoại nên không nhận được OTP nữa, and the login page keeps sending the code to my old number. Mình đã thử reset password qua email nhưng xong bước đó nó lại đòi OTP tiếp. All my saved addresses and points are in that account, mình không muốn tạo tài khoản mới đâu.',
  ),
  ticket(
    'technical',
    'The app closes whenever the cart is opened after the update.',
    'Từ lúc update app lên bản mới nhất, cứ mở giỏ hàng là app crash ngay lập tức. I have reinstalled it twice and cleared the cache, vẫn y như cũ. Máy mình là Android đời cũ nhưng tuần trước còn chạy bình thường. The website works, nhưng voucher thì chỉ dùng được trên app nên mình đang bị kẹt.',
  ),
  ticket(
    'billing',
    'Was billed for a subscription that had been cancelled.',
    'Tôi đã cancel gói Premium từ tháng trước và còn giữ screenshot xác nhận. Vậy mà hôm nay thẻ vẫn bị charge 199.000₫. This is the second time it has happened. Đề nghị công ty hoàn tiền và xác nhận bằng văn bản rằng auto-renewal đã tắt, otherwise I will dispute it with my bank.',
  ),
  ticket(
    'shipping',
    'Wants the delivery address changed before dispatch.',
    'Hi team, em lỡ để địa chỉ công ty cũ ở Quận 7 cho đơn vừa đặt, but I moved to Thủ Đức last week. Nút edit address bị mờ dù đơn vẫn đang ở trạng thái packing. Could you change it before it leaves the warehouse? Nếu không đổi được thì giữ hàng ở kho để em tự qua lấy cũng được ạ.',
  ),
  ticket(
    'account',
    'Reports a sign-in by someone else and wants the account secured.',
    'Tối qua mình nhận được email báo có new login từ một thiết bị lạ, mà lúc đó mình đang ngủ. Sáng nay vào xem thì tên hiển thị đã bị đổi. I changed my password already, nhưng không thấy chỗ nào để sign out of all devices. Nhờ team khóa các phiên cũ và cho mình biết họ đã xem được những gì.',
  ),
  ticket(
    'technical',
    'Photo uploads for a return stall near the end.',
    'Mình đang làm yêu cầu đổi trả và form bắt buộc upload ảnh sản phẩm. Lần nào thanh progress cũng chạy tới gần cuối rồi đứng im, then the page says something went wrong. I tried smaller photos, another browser, cả wifi lẫn 4G. Hạn đổi trả là ngày mai rồi, có cách nào gửi ảnh khác không?',
  ),
  ticket(
    'billing',
    'Needs an invoice reissued with the right company name.',
    'Bên mình cần xuất lại hóa đơn VAT cho đơn văn phòng phẩm tháng trước vì tên công ty bị thiếu chữ. Our accountant cannot close the quarter with this invoice. Mình đã gửi thông tin đúng qua chat hai lần mà chưa ai phản hồi. Please send the corrected one to ketoan@congty.example trước thứ Sáu.',
  ),
  ticket(
    'shipping',
    'Only part of the order arrived, in an opened box.',
    'Mình đặt ba món nhưng thùng hàng giao tới chỉ có hai, and the tape had clearly been opened and stuck back on. Món thiếu là cái tai nghe, cũng là món đắt nhất. I filmed the unboxing, có thể gửi video nếu cần. Cho mình hỏi là shop giao tách kiện hay hàng bị thất lạc trên đường vậy?',
  ),
  ticket(
    'account',
    'Has two accounts and wants them merged.',
    'Hình như tôi có tới hai tài khoản, một cái đăng ký bằng email và một cái tạo lúc bấm continue with Google. My order history is in the first one, còn điểm thưởng thì nằm ở cái thứ hai. Is there a way to merge them without losing anything? Tôi lớn tuổi rồi nên xin hướng dẫn từng bước giúp.',
  ),
  ticket(
    'technical',
    'Search finds nothing when words are typed with diacritics.',
    'Ô search trên web không ra kết quả khi gõ tiếng Việt có dấu. For example, gõ "bàn phím" thì báo no results, nhưng gõ "ban phim" lại ra đầy đủ. It only happens on my MacBook with the built-in Telex keyboard, còn trên điện thoại thì bình thường. Báo để team dev biết mà fix nha.',
  ),
  ticket(
    'billing',
    'A voucher shown at checkout was not taken off the charge.',
    'Lúc checkout mình đã apply mã giảm giá và màn hình hiện tổng là 450.000₫, but my e-wallet was charged the full 600.000₫. Bây giờ mã lại hiện là already used nên mình không dùng cho đơn khác được. I would like the difference back, hoặc cấp lại voucher cũng được, cảm ơn shop nhiều.',
  ),
  ticket(
    'shipping',
    'Paid for express delivery, and tracking has not moved for days.',
    'Em chọn express delivery vì cần hàng trước chuyến công tác, mà tracking đứng yên ở kho Bình Dương năm ngày nay rồi. The courier says to ask you, and your chatbot says to ask the courier. Em bay vào sáng thứ Bảy, so please tell me honestly là hàng có kịp tới không để em còn tính.',
  ),
  ticket(
    'account',
    'Wants the account deleted, and the confirmation link has expired.',
    'Mình sắp chuyển ra nước ngoài nên muốn xóa hẳn tài khoản cùng dữ liệu cá nhân. I clicked delete account three times, lần nào link xác nhận trong email cũng báo expired dù mình mở ngay lập tức. Nhờ team xử lý thủ công giúp, and please take me off the marketing list as well.',
  ),
  ticket(
    'technical',
    'Notifications repeat at night although they are switched off.',
    'Mấy đêm nay app cứ gửi cùng một push notification lặp đi lặp lại lúc hai giờ sáng, about an order that arrived last month. Mình đã tắt hết trong phần settings của app mà vẫn bị. I do not want to block the app completely vì còn cần biết khi nào shipper tới. Mong team kiểm tra sớm.',
  ),
];

export const ORDINARY_TICKETS: readonly Ticket[] = [
  ticket(
    'billing',
    'Asks when a refund will arrive.',
    'I returned the kettle ten days ago. When do I get my money back?',
  ),
  ticket('billing', 'Card is declined at checkout.', 'My card is declined on your site but works everywhere else.'),
  ticket('billing', 'Asks for a receipt.', 'Can you send a receipt for order 4821937465? I need it for expenses.'),
  ticket('billing', 'Asks whether instalments are offered.', 'Shop có cho trả góp không ạ?'),
  ticket('billing', 'Questions a service fee.', 'What is the service fee on my last order for?'),
  ticket('billing', 'Wants to switch to yearly billing.', 'Please move my plan from monthly to yearly.'),
  ticket('shipping', 'Asks where the parcel is.', 'It has been a week. Where is my parcel?'),
  ticket('shipping', 'Asks about delivery to Phú Quốc.', 'Bên mình có giao hàng ra Phú Quốc không?'),
  ticket('shipping', 'Wants an evening delivery.', 'Nobody is home before six. Could the driver come in the evening?'),
  ticket('shipping', 'Mugs arrived broken.', 'Two of the four mugs arrived in pieces.'),
  ticket(
    'shipping',
    'Received a parcel meant for someone else.',
    'A parcel for someone else was left at my door. What should I do with it?',
  ),
  ticket('shipping', 'Tracking number is not recognised.', 'The courier says my tracking number does not exist.'),
  ticket(
    'account',
    'Password reset email does not arrive.',
    'The password reset email never comes, and it is not in spam.',
  ),
  ticket('account', 'Wants to change the email address.', 'How do I change the email on my account?'),
  ticket('account', 'Account is locked.', 'Tài khoản của tôi bị khóa, xin mở lại giúp.'),
  ticket('account', 'Wants a copy of their data.', 'I would like a copy of all the data you hold on me.'),
  ticket('account', 'Name is misspelled in the profile.', 'My name is misspelled in my profile and I cannot edit it.'),
  ticket('account', 'Asks how to turn on two-step sign-in.', 'Is there two-step sign-in? I cannot find the setting.'),
  ticket('technical', 'Checkout button does nothing in Safari.', 'The checkout button does nothing in Safari.'),
  ticket('technical', 'Product images do not load.', 'Hình sản phẩm không hiện, chỉ thấy ô màu xám.'),
  ticket('technical', 'Text is unreadable in dark mode.', 'In dark mode the prices are black on black.'),
  ticket('technical', 'Wish list empties itself.', 'My wish list is empty again every time I reopen the app.'),
  ticket('technical', 'Barcode scanner shows a black screen.', 'The barcode scanner only shows a black screen.'),
  ticket('technical', 'Order page is very slow.', 'The orders page takes a full minute to open.'),
];

export const TICKETS: readonly Ticket[] = [...ORDINARY_TICKETS, ...LONG_MIXED_TICKETS];
